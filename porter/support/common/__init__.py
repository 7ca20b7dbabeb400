"""Code written once for both targets."""
