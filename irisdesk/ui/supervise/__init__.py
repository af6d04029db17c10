"""The supervisor's pages: people, reviews, the audit log, accounts, backups, transfers and settings."""
