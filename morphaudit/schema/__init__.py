"""What the data is: tags, bundles, language profiles and the frames that pass between parts."""
