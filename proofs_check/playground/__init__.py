"""The playground: one HTML file that runs the library in a browser."""
