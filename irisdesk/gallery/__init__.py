"""Store people, captures, accounts and the audit log."""
