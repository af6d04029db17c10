"""Draw artificial eyes."""
