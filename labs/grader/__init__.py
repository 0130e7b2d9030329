"""What labs/check and labs/handout share."""
