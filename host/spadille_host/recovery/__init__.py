"""Recovery of ledgers from a raw flash image, without mounting it. See docs/recovery.md."""
