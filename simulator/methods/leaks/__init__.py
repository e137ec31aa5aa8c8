"""Where one player loses to another, by the performance difference lemma of Kakade and Langford."""
