package io.lnet.config.model;

import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.Origin;
import io.lnet.api.config.Setting;
import io.lnet.config.text.Values;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An NI as it was written, before defaults are filled in.
 *
 * @param guessed whether the file named only the net, so that the interface, if there is one, is the kernel's default
 */
public record NiDraft(
        NetId net, @Nullable String name, @Nullable Nid nid, boolean guessed, Tunables tunables, Origin origin) {
    private static final Pattern ADDRESS = Pattern.compile("[0-9]*+\\.[0-9.]*+|[^:]*+:[^:]*+:.*+");
    private static final Pattern INTERFACE_NAME = Pattern.compile("[^\\s/,@]{1,15}");

    static NiDraft of(NiConfig ni) {
        return new NiDraft(ni.net(), ni.interfaceName(), ni.nid(), false, Tunables.of(ni), ni.origin());
    }

    /** The NI on the interface or address that the setting names. */
    public static NiDraft on(NetId net, Setting where, @Nullable Nid nid, Tunables tunables) {
        String name = where.value();
        if (ADDRESS.matcher(name).matches()) {
            Nid addressed = Values.parse(where, name + "@" + net, Nid::parse);
            if (nid != null && !nid.equals(addressed)) {
                throw where.refuse(name + " is not the address of nid " + nid);
            }
            return new NiDraft(net, null, addressed, false, tunables, where.origin());
        }
        if (!INTERFACE_NAME.matcher(name).matches()) {
            throw where.refuse("'" + name + "' is not one IP address or one interface name of up to 15 characters");
        }
        return new NiDraft(net, name, nid, false, tunables, where.origin());
    }

    public boolean isSameNi(NiDraft other) {
        return net.equals(other.net)
                && ((name != null && name.equals(other.name)) || (nid != null && nid.equals(other.nid)));
    }

    public NiDraft with(Tunables replacement) {
        return new NiDraft(net, name, nid, guessed, replacement, origin);
    }

    /** This NI with what a later file says of it. */
    NiDraft updatedBy(NiDraft later) {
        return new NiDraft(
                net,
                later.name == null ? name : later.name,
                later.nid == null ? nid : later.nid,
                false,
                tunables.overriddenBy(later.tunables),
                later.origin);
    }

    String label() {
        if (nid != null) {
            return nid.toString();
        }
        return name == null || guessed ? net.toString() : net + "(" + name + ")";
    }
}
