"""Drives Agent Zero's web UI in Chromium, for test_web_ui.py."""
