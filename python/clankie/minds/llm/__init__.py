"""Minds and voices that are language models. They need the extra `llm`."""
