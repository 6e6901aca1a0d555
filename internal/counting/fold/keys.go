package fold

// rebuildingKey is a string that exists while some instance puts back what Redis
// has lost. It expires unless that instance keeps renewing it.
func (f *Folder) rebuildingKey() string { return f.Prefix + ":topk:rebuilding" }
