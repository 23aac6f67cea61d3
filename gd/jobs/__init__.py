"""What each command does: parity's rules applied to runners' outcomes."""
