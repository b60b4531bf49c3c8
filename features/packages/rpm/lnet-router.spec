# The build has laid out the files, and stripped what may be stripped.
%global __os_install_post %{nil}
%global _build_id_links none
%global _build_name_fmt %%{NAME}-%%{VERSION}-%%{RELEASE}.%%{ARCH}.rpm
# Every release of rpm reads these.
%global _binary_payload w6.gzdio
%global _binary_filedigest_algorithm 8

Name: lnet-router
Version: @VERSION@
Release: @RELEASE@
Summary: Lustre LNet router in user space
# The owner has not stated a licence. NOTICES has those of the works of others.
License: LicenseRef-Unstated
Packager: @PACKAGER@
# The runtime's libraries must not be offered to other packages.
AutoReqProv: no
Requires: bash, coreutils, findutils, glibc >= 2.17, grep, sed, systemd, util-linux
Recommends: libibverbs, librdmacm

%description
Unmodified Lustre clients and servers use it as their gateway between tcp and
o2ib networks. It replaces its network drivers and its selection policy under
load, and brings its own Java runtime.

%post
# Nothing is started or restarted: the kernel's LNet may hold the ports, and a fleet restarts one router at a time.
systemd-sysusers lnet-router.conf
if [ -d /run/systemd/system ]; then
    systemctl daemon-reload
fi

%preun
if [ "$1" -eq 0 ]; then
    if [ -d /run/systemd/system ]; then
        systemctl stop lnet-router.service
    fi
    systemctl --no-reload disable lnet-router.service
fi

%postun
if [ "$1" -eq 0 ] && [ -d /run/systemd/system ]; then
    systemctl daemon-reload
fi

%files
%config(noreplace) /etc/default/lnet-router
/usr/bin/lnet-router
/usr/bin/lnet-routerctl
/usr/lib/lnet-router
/usr/lib/systemd/system/lnet-router.service
/usr/lib/sysusers.d/lnet-router.conf
/usr/share/bash-completion/completions/lnet-routerctl
%doc /usr/share/doc/lnet-router
%doc /usr/share/man/man8/lnet-router*
