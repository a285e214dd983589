"""Every metric is counts per sentence and a score from their sum, so one bootstrap serves all."""
