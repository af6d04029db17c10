"""Where pictures come from: cameras, video files, a watched folder, or the demo."""
