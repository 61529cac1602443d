"""Reports made from ledgers. No module here prints or prompts, and every writer returns bytes."""
