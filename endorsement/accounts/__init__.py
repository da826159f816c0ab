"""Ways to sign in: accounts, passwords, and the mail that goes with them."""
