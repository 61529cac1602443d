"""Translation on the host: message files, translators, and number and date formats."""
