package checkpoint

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"fmt"
	"hash/crc32"

	"github.com/cmaes/cmaes/internal/checkpoint/v1"
	"github.com/cmaes/cmaes/internal/fault"
)

const (
	magic      = "CMAESCKP"
	version    = 2
	headerSize = len(magic) + 4
	sumSize    = 4
)

// Encode returns the file's bytes.
func (f *File) Encode() ([]byte, error) {
	b := bytes.NewBuffer(binary.LittleEndian.AppendUint32([]byte(magic), version))
	if err := gob.NewEncoder(b).Encode(f); err != nil {
		return nil, fmt.Errorf("cmaes: encoding the checkpoint: %w", err)
	}
	return binary.LittleEndian.AppendUint32(b.Bytes(), crc32.ChecksumIEEE(b.Bytes())), nil
}

// Decode reads a file of any released version, whose settings it checks.
func Decode(data []byte) (*File, error) {
	if !bytes.HasPrefix(data, []byte(magic)) || len(data) < headerSize+sumSize {
		return nil, fault.New(fault.ErrDamaged, "it does not begin as a checkpoint does")
	}
	saved := binary.LittleEndian.Uint32(data[len(magic):])
	if saved > version {
		return nil, fault.New(fault.ErrNewerFormat, "it has version %d, and this release reads up to %d", saved, version)
	}
	sealed := data[:len(data)-sumSize]
	if crc32.ChecksumIEEE(sealed) != binary.LittleEndian.Uint32(data[len(sealed):]) {
		return nil, fault.New(fault.ErrDamaged, "the checksum is wrong, so it was cut short or altered")
	}
	f, err := decodeBody(saved, sealed[headerSize:])
	if err == nil {
		err = f.Settings.Check()
	}
	if err != nil {
		return nil, fault.New(fault.ErrDamaged, "%v", err)
	}
	return f, nil
}

func decodeBody(saved uint32, body []byte) (*File, error) {
	switch saved {
	case version:
		f := new(File)
		return f, gob.NewDecoder(bytes.NewReader(body)).Decode(f)
	case 1:
		old, err := v1.Read(body)
		if err != nil {
			return nil, err
		}
		return migrate(old)
	}
	return nil, fmt.Errorf("no release has written version %d", saved)
}
