"""What a language's paradigms predict. Nothing here knows of errors."""
