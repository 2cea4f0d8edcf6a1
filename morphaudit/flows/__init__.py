"""The pipeline's steps as plain functions, and the Prefect flows that run them."""
