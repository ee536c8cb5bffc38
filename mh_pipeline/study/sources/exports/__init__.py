"""Adapters. Each turns one tool's export into rows of `messages` and `response`, and reads no message itself."""
