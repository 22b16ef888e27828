"""Recurrent networks in motion: activations, schedules, energy and limit states."""

PUBLIC = {
    "dynamics.simulation": ["simulate"],
    "dynamics.settling": ["settle"],
    "dynamics.guarantees": ["guarantee"],
}
