"""The findings of `check`, for people, for programs and for GitHub Actions."""
