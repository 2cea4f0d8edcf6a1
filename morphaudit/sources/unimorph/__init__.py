"""UniMorph files: finding them, reading them however they were saved, and their licences."""
