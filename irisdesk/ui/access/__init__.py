"""Getting in: first run, sign-in, recovery, restoring, the lock and passwords."""
