"""Making the playground's file: fetch the pinned runtime, compile it, and put it in the page."""
