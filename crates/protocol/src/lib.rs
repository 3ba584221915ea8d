//! GTP and NBoard, as engine and as client.
