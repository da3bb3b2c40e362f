"""Read the camera and the microphone, and hold what they give until it is watched."""
