"""The review app, and the spreadsheets and upstream patches that go with it."""
