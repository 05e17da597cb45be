"""What the claim and thread pages share: review, downloads and Find evidence."""
