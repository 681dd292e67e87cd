<?php
/**
 * The route that gives a signed-in user their token.
 *
 * A cached page can carry neither an identity nor a nonce, so this is not a REST route, where a cookie counts only
 * with a nonce. admin-ajax.php takes the cookie alone, and page caches leave it out.
 */

namespace AgentRun;

defined( 'ABSPATH' ) || exit;

/** Relative, so that it is the page's own origin under each of the site's names. Empty if nobody can sign in. */
function token_url(): string {
	return secret() ? admin_url( 'admin-ajax.php?action=agent_run_token', 'relative' ) : '';
}

function base64url( string $bytes ): string {
	// phpcs:ignore WordPress.PHP.DiscouragedPHPFunctions.obfuscation_base64_encode -- A JWT is written so.
	return rtrim( strtr( base64_encode( $bytes ), '+/', '-_' ), '=' );
}

/** An HS256 token for this site that is good for so many seconds. */
function sign( array $claims, int $seconds, string $key, array $header = array() ): string {
	$claims += array(
		'aud' => 'agent-run',
		'iat' => time(),
		'exp' => time() + $seconds,
	);
	if ( '' !== settings()['site'] ) {
		$claims['iss'] = settings()['site'];
	}
	$signed = base64url( wp_json_encode( array( 'alg' => 'HS256' ) + $header ) ) . '.' . base64url( wp_json_encode( $claims ) );
	return $signed . '.' . base64url( hash_hmac( 'sha256', $signed, $key, true ) );
}

function user_token( \WP_User $user ): string {
	// With a prefix, so that another plugin's role named "operator" does not open the gateway's console.
	$roles  = array_map( fn( $role ) => "wp:$role", $user->roles );
	$claims = array(
		'sub'   => (string) $user->ID,
		/** Filters the roles that the gateway is told a user has. */
		'roles' => array_values( apply_filters( 'agent_run_roles', $roles, $user ) ),
	);
	return sign( $claims, 15 * MINUTE_IN_SECONDS, secret() );
}

function editor_token( string $id, int $seconds, array $claims = array() ): string {
	// A connection code's key starts with when it was made.
	$made_at = strstr( editor_key(), '.', true );
	return sign( array( 'sub' => $id ) + $claims, $seconds, editor_key(), array( 'kid' => 'agent-run:editors' . ( $made_at ? ":$made_at" : '' ) ) );
}

/**
 * Other plugins and web servers add CORS headers to admin-ajax.php, so it is not enough to send none.
 * Over plain http there is no Sec-Fetch-Site, but a page's GET of its own origin has no Origin either.
 */
function is_from_own_page(): bool {
	return isset( $_SERVER['HTTP_SEC_FETCH_SITE'] ) ? 'same-origin' === $_SERVER['HTTP_SEC_FETCH_SITE'] : ! isset( $_SERVER['HTTP_ORIGIN'] );
}

function send_token(): void {
	// WordPress sends these as the reply ends, and its own would let a cache store it.
	add_filter( 'nocache_headers', fn( $headers ) => array( 'Cache-Control' => 'no-store, private' ) + $headers );
	if ( ! is_from_own_page() ) {
		wp_send_json( array( 'error' => 'Only this site’s own pages may ask for a token.' ), 403 );
	}
	// In a network, one sign-in holds for every site, also for those that the user has no part in.
	$known = secret() && is_user_logged_in() && ( is_user_member_of_blog() || is_super_admin() );
	wp_send_json( array( 'token' => $known ? user_token( wp_get_current_user() ) : null ) );
}

add_action( 'wp_ajax_agent_run_token', __NAMESPACE__ . '\send_token' );
add_action( 'wp_ajax_nopriv_agent_run_token', __NAMESPACE__ . '\send_token' );
