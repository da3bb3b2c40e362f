"""Everything that can stand as the camera: a webcam, a network camera, a phone, a video file or the demo."""
