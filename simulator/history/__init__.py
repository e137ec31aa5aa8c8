"""Games that have been played, as transcripts and as rows."""
