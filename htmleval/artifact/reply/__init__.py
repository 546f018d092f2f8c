"""Chat replies: their reasoning, their fences and their prose."""
