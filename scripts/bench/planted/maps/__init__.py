"""Faults in how a draw reads its normal map."""
