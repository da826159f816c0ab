"""The embedded runtime: PostgreSQL and Valkey in a home folder, and the processes that use them."""
