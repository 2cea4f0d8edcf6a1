"""The review app, and the spreadsheets and upstream files that go with it."""
