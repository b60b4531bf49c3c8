package io.lnet.rdmacore;

/** The contract, with a registration for each transfer as keys. */
public class RegistrationsContractInGuest extends SoftRoceContract {
    RegistrationsContractInGuest() {
        super(false);
    }
}
