from worlds import private_world  # noqa: F401
