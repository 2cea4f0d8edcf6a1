"""The review app, and the workbooks and upstream patches that go with it."""
