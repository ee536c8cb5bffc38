"""Each API's request bodies (`body_for`) and replies (`read`). No SDK is imported: a replay reads replies too."""
