"""The URLs of CDNs, answered from npm packages."""
