"""What a design system offers, read from its own files, and what an artifact takes from it."""
