"""Tell the host what to change before play starts."""
