"""The compiled game (`engine`), strategy loading (`plugins`) and job running (`driver`)."""
