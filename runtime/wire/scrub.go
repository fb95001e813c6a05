package wire

// WithoutSecrets returns the start of text without the values of the secret
// fields that have been read. If those are too many to look for, it withholds the text.
func (d *Decoder) WithoutSecrets(text string) string {
	clean, ok := d.findings().secrets.scrub(text)
	if !ok && text != "" {
		return redaction
	}
	return clean
}
