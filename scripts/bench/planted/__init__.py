"""Plants faults of known size in saved captures, and counts those that norma catches. See docs/planted.md."""
