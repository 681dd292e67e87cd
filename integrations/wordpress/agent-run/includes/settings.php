<?php
/** What an administrator has set. Nothing in a post can change these. */

namespace AgentRun;

defined( 'ABSPATH' ) || exit;

const OPTION   = 'agent_run';
const DEFAULTS = array(
	'gateway'  => '',
	'agent'    => '',
	'site'     => '',
	'secret'   => '',
	'key'      => '',
	'accent'   => '',
	'notice'   => '',
	'popup'    => '',
	'heading'  => '',
	'starters' => '',
);

/** The gateway refuses to start with a shorter one. */
const SHORTEST_SECRET = 16;

function settings(): array {
	return array_merge( DEFAULTS, (array) get_option( OPTION, array() ) );
}

function secret(): string {
	return defined( 'AGENT_RUN_SECRET' ) ? (string) AGENT_RUN_SECRET : settings()['secret'];
}

/** Signs editors and nobody else. It comes with a connection code, and can be made from the secret. */
function editor_key(): string {
	if ( settings()['key'] || ! secret() ) {
		return settings()['key'];
	}
	return base64url( hash_hmac( 'sha256', 'editors', secret(), true ) );
}

/** Whether editors can sign in, and the gateway can be told of changes. */
function is_connected(): bool {
	return settings()['gateway'] && settings()['agent'] && editor_key();
}

/** Without the spaces and quotes that a word processor leaves around a value. */
function tidy( string $value ): string {
	return (string) preg_replace( '/^[\s"\'“”„‘’″]+|[\s"\'“”„‘’″]+$/u', '', $value );
}

/** `#rrggbb` or `#rgb`, or nothing. */
function colour( string $value ): string {
	return (string) sanitize_hex_color( '#' . ltrim( tidy( $value ), '#' ) );
}

/** People paste the address of the script or of the builder, too. Null if it is no web address. */
function gateway_url( string $given ): ?string {
	$url = preg_replace( '~(/(agent-run\.js|builder))?/*([?#].*)?$~', '', tidy( $given ), 1 );
	if ( '' === $url ) {
		return '';
	}
	return preg_match( '~^https?://[^/@\s"\'<>]+(/[^\s"\'<>]*)?$~i', $url ) ? esc_url_raw( $url ) : null;
}

/** The settings in a connection code. A mail may have broken it into lines, or put words around it. */
function read_code( string $pasted ): ?array {
	preg_match( '/agentrun_([\w-]+)\./', (string) preg_replace( '/[\s>\x{200B}]+/u', '', $pasted ), $found );
	// phpcs:ignore WordPress.PHP.DiscouragedPHPFunctions.obfuscation_base64_decode -- It holds settings as JSON.
	$code = json_decode( (string) base64_decode( strtr( $found[1] ?? '', '-_', '+/' ), true ), true );
	$code = array_filter( (array) $code, 'is_string' ) + DEFAULTS;
	if ( ! gateway_url( $code['gateway'] ) || ! $code['agent'] || ! $code['key'] ) {
		return null;
	}
	return wp_array_slice_assoc( $code, array( 'gateway', 'agent', 'site', 'key' ) );
}

/** A field that is wrong keeps its old value, and the others are saved. */
function sanitize_settings( $input ): array {
	$old   = settings();
	$given = array_merge( DEFAULTS, array_filter( (array) $input, 'is_string' ) );

	if ( isset( $given['code'] ) ) {
		$code = read_code( $given['code'] );
		if ( ! $code ) {
			add_settings_error( OPTION, 'code', __( 'That is not a whole connection code. It starts with “agentrun_” and ends with “.end”.', 'agent-run' ) );
			return $old;
		}
		$given = array( 'popup' => $given['popup'] ) + $code + $old;
	}

	$gateway = gateway_url( $given['gateway'] );
	if ( null === $gateway ) {
		add_settings_error( OPTION, 'gateway', __( 'The gateway address was not saved. Give a whole web address, such as https://agents.example.com.', 'agent-run' ) );
	}

	$secret = trim( $given['secret'] );
	if ( '' !== $secret && strlen( $secret ) < SHORTEST_SECRET ) {
		add_settings_error( OPTION, 'secret', __( 'The secret was not saved, because it is too short to be the gateway’s. Paste all of it.', 'agent-run' ) );
		$secret = '';
	}

	$accent = colour( $given['accent'] );
	if ( '' === $accent && '' !== trim( $given['accent'] ) ) {
		add_settings_error( OPTION, 'accent', __( 'The colour was not saved. Write it like #3d5bdc.', 'agent-run' ) );
		$accent = $old['accent'];
	}

	$agent = tidy( $given['agent'] );
	if ( $given['popup'] && '' === $agent ) {
		add_settings_error( OPTION, 'popup', __( 'The popup stays off until you name a default agent for it.', 'agent-run' ) );
	}

	// The form never shows the secret or the key, so an empty field means that it stays.
	$kept = fn( $name, $value ) => '' === $value && empty( $given[ "forget_$name" ] ) ? $old[ $name ] : $value;
	return array(
		'gateway'  => $gateway ?? $old['gateway'],
		'agent'    => $agent,
		'site'     => tidy( $given['site'] ),
		'secret'   => $kept( 'secret', $secret ),
		'key'      => '' === $gateway ? '' : $kept( 'key', $given['key'] ),
		'accent'   => $accent,
		'notice'   => trim( $given['notice'] ),
		'popup'    => $given['popup'] && '' !== $agent ? '1' : '',
		'heading'  => trim( $given['heading'] ),
		'starters' => trim( $given['starters'] ),
	);
}

add_action(
	'admin_init',
	function () {
		register_setting( OPTION, OPTION, array( 'sanitize_callback' => __NAMESPACE__ . '\sanitize_settings' ) );
	}
);
