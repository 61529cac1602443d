"""Translation of message keys and scoring phrases into English, Danish and German."""
