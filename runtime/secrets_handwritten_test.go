package runtime_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
)

const unlockSchema = `{"type":"object","properties":{
	"password":{"type":"string"},"user":{"type":"string"},"port":{"type":"integer"},"mode":{"enum":["fast"]},
	"hidden":{},"codes":{"type":"array","items":{"type":"string"}},
	"logins":{"type":["array","null"],"items":{"$ref":"#/$defs/login"}},
	"spare":{"anyOf":[{"$ref":"#/$defs/login"},{"type":"string"}]},
	"by_host":{"type":"object","additionalProperties":{"properties":{"pin":{"type":"integer"}}}},
	"far":{"$ref":"other.json"}},
	"$defs":{"login":{"properties":{"host":{"type":"string"},"token":{"type":"string"},"next":{"$ref":"#/$defs/login"}}}}}`

// newUnlock makes a tool whose handler is lax: it objects only to a mode.
func newUnlock(secrets ...string) (*runtime.Toolset, error) {
	spec := runtime.Spec{Name: "unlock", Group: "vault", Parameters: json.RawMessage(unlockSchema), Secrets: secrets}
	return runtime.New(spec, func(_ context.Context, args json.RawMessage) (any, error) {
		if strings.Contains(string(args), `"mode"`) {
			return nil, errors.New("no such mode")
		}
		return len(args), nil
	})
}

func handWrittenUnlock(t *testing.T) *runtime.Toolset {
	t.Helper()
	tools, err := newUnlock("password", "hidden", "codes[]", "logins[].token", "by_host[].value.pin")
	if err != nil {
		t.Fatal(err)
	}
	return tools
}

func TestPlantedSecretsOfAHandWrittenToolReachNoLogOrRecord(t *testing.T) {
	secret := []string{
		`"password":"TEXT"`, `"p\u0061ssword":"TEXT"`, `"Password":"TEXT"`, `"codes":["TEXT",NUMBER]`, `"far":"TEXT"`,
		`"hidden":{"TEXT":[NUMBER]}`, `"hidden":{"TEXT":1,"TEXT":2}`, `"hidden":NUMBERe999`, `"HIDDEN":{"TEXT":1,"TEXT":2}`,
		`"logins":[{"host":"a"},{"token":"TEXT"}]`, `"logins":[{"t\u006fken":"TEXT"}]`, `"logins":[{"to\u212aen":"TEXT"}]`,
		`"logins":[{"token":"a","token":"TEXT"}]`, `"logins":[{"next":{"next":{"token":"TEXT"}}}]`, `"spare":{"token":"TEXT"}`,
		`"by_host":{"a":{"pin":NUMBER}}`,
	}
	misplaced := []string{
		`"port":"TEXT"`, `"port":TEXT`, `"user":NUMBER`, `"user":{"password":"TEXT"}`, `"mode":"TEXT"`, `"TEXT":1`, `"pasword":"TEXT"`,
		`"logins":"[{\"token\":\"NUMBER\"}]"`, `"logins":["{\"token\":\"NUMBER\"}"]`, `"spare":"{\"token\":\"NUMBER\"}"`,
		`"logins":{"token":"TEXT"}`, `"logins":[[{"token":"TEXT"}]]`, `"logins":[{"TEXT":1}]`, `"by_host":{"pin":NUMBER}`,
	}
	tools, seen := vaultWith(handWrittenUnlock(t))
	plantSecrets(t, tools, seen, secret, misplaced)
}

func TestAHandWrittenToolLogsWhatIsNotSecret(t *testing.T) {
	tools, seen := vaultWith(handWrittenUnlock(t))
	const arguments = `{"user":"ada", "password": "rose7","logins":[{"host":"a","token":"tulip9"},{"tokn":"x"}],"port":22}`
	equal(t, call(t, tools, "unlock", arguments).Text(), fmt.Sprint(len(arguments)))
	contains(t, seen.String(), `{"user":"ada", "password": "[redacted]","logins":[{"host":"a","token":"[redacted]"},"[redacted]"],"port":22}`)
}

func TestASecretMustBeInTheSchema(t *testing.T) {
	for _, path := range []string{"", "Password", "password[]", "logins.token", "logins[].tokn", "logins[].", "far.key", "by_host.a"} {
		_, err := newUnlock("password", path)
		contains(t, fmt.Sprint(err), fmt.Sprintf("%q", path), "Secrets")
	}
}
