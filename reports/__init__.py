"""From results to sentences, tables, charts and a page. It only presents them."""
